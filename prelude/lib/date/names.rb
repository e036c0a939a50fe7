module Internal
  # The names of months, days and zones.
  module DateNames
    MONTHS = %w[January February March April May June July August September October November December].freeze
    DAYS = %w[Sunday Monday Tuesday Wednesday Thursday Friday Saturday].freeze
    # For patterns.
    MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec".freeze
    DAY = "sun|mon|tue|wed|thu|fri|sat".freeze
    ZONE = '(?:gmt|utc?)?[+-]\d+(?:[.,:]\d+(?::\d+)?)?|(?-i:[[:alpha:]\s.]+)(?:daylight|standard)\s+time\b|(?-i:[[:alpha:]]+)(?:\s+dst)?\b'.freeze

    # The year before the first of each Japanese era, and the day on which its dates begin.
    ERAS = { "M" => [1867, 2_405_160], "T" => [1911, 2_419_614], "S" => [1925, 2_424_875], "H" => [1988, 2_447_535], "R" => [2018, 2_458_605] }.freeze

    # The zones that CRuby knows, by their minutes east of UTC.
    ZONES = {
      -720 => "aoe,dateline,idlw,y",
      -660 => "nt,nut,samoa,sst,x",
      -600 => "ahst,ckt,hast,hawaiian,hst,taht,w",
      -540 => "akst,alaskan,gamt,hadt,hdt,v,yst",
      -510 => "mart",
      -480 => "akdt,pacific,pst,u,ydt",
      -420 => "mountain,mst,pdt,t,us mountain",
      -360 => "canada central,central,central america,cst,east,galt,mdt,mexico,s",
      -300 => "act,cdt,cist,cot,easst,eastern,ect,est,pet,r,sa pacific,us eastern",
      -240 => "ast,atlantic,bot,cidst,clt,edt,fkt,gyt,pacific sa,q,sa western,vet",
      -210 => "newfoundland",
      -180 => "adt,art,brt,clst,e. south america,fkst,gft,greenland,p,pmst,pyst,rott,sa eastern,srt,uyt,warst",
      -150 => "nst",
      -120 => "at,brst,fnt,mid-atlantic,o,pmdt,uyst,wgt",
      -90 => "ndt",
      -60 => "azores,azot,cape verde,cvt,egt,n,wgst",
      0 => "azost,egst,gmt,greenwich,ut,utc,wet,wt,z",
      60 => "a,bst,central europe,central european,cet,fwt,met,mewt,mez,romance,swt,w. central africa,w. europe," \
            "wat,west",
      120 => "b,cat,cest,e. europe,eet,egypt,fle,fst,gtb,jerusalem,mest,mesz,sast,south africa,wast",
      180 => "arab,arabic,bt,c,e. africa,eat,eest,fet,idt,msk,russian,syot,trt",
      210 => "iran,irst",
      240 => "arabian,azt,caucasus,d,get,kuyt,msd,mut,ret,samt,sct",
      270 => "afghanistan,aft,irdt",
      300 => "aqtt,azst,e,ekaterinburg,mawt,mvt,orat,pkt,tft,tjt,tmt,uzt,west asia,yekt",
      330 => "india,ist",
      345 => "nepal,npt",
      360 => "almt,btt,central asia,f,iot,kgt,n. central asia,omst,qyzt,sri lanka,vost,yekst",
      390 => "cct,mmt,myanmar",
      420 => "cxt,davt,g,hovt,ict,krat,north asia,novst,novt,omsst,se asia,wib",
      480 => "awst,bnt,cast,china,chot,h,hkt,hovst,irkt,krast,malay peninsula,myt,north asia east,pht,sgt,taipei," \
             "ulat,w. australia,wadt,wita",
      525 => "acwst",
      540 => "awdt,chost,i,irkst,jst,korea,kst,pwt,tlt,tokyo,ulast,wit,yakt,yakutsk",
      570 => "acst,aus central,cen. australia",
      600 => "aest,aus eastern,chst,chut,ddut,e. australia,gst,k,pgt,tasmania,vladivostok,vlat,west pacific,yakst," \
             "yapt",
      630 => "acdt,lhst",
      660 => "aedt,central pacific,eadt,kost,l,lhdt,magt,nct,nft,pont,sakt,sbt,sret,vlast,vut",
      720 => "anast,anat,fiji,fjt,gilt,idle,m,magst,mht,new zealand,nfdt,nrt,nzst,nzt,petst,pett,tvt,wakt,wft",
      765 => "chast",
      780 => "fjst,nzdt,phot,tkt,tonga,tot",
      825 => "chadt",
      840 => "lint,tost"
    }.freeze

    def self.constant(names, length) = names.map { |name| name[0, length].to_s.force_encoding(Encoding::US_ASCII).freeze }
    def self.month(text) = index(MONTHS, text) + 1
    def self.weekday(text) = index(DAYS, text)
    def self.index(names, text) = names.index { |name| name[0, 3].to_s.casecmp?(text[0, 3].to_s) } || 0
    def self.era_origin(letter) = ERAS.fetch(letter.upcase)[0]

    # In seconds east of UTC, or nil if the text is not a zone.
    def self.offset(text)
      name = text.downcase(:ascii).split.join(" ")
      suffix = [" standard time", " daylight time", " dst"].find { |ending| name.end_with?(ending) }
      name = name.delete_suffix(suffix || "")
      return numeric_offset(name.start_with?("gmt", "utc") ? name[3..].to_s : name) if name.include?(",") || name.count("0-9") > 0

      minutes = ZONES.find { |_minutes, names| ",#{names},".include?(",#{name},") }&.first
      minutes && (minutes * 60) + (suffix.nil? || suffix == " standard time" ? 0 : 3600)
    end

    def self.numeric_offset(text)
      return unless text.start_with?("+", "-")

      digits = text[1..].to_s
      after_hours = digits.lstrip("0-9")
      seconds = if after_hours.start_with?(":") then separated(digits.split(":").map(&:to_i))
                elsif after_hours.start_with?(".", ",") then decimal(digits.to_i, after_hours[1..].to_s)
                else run_together(digits.length.odd? ? "0#{digits}" : digits)
                end
      seconds && text.start_with?("-") ? -seconds : seconds
    end

    def self.separated(numbers)
      hours, minutes, seconds = numbers.fetch(0, 0), numbers.fetch(1, 0), numbers.fetch(2, 0)
      (hours * 3600) + (minutes * 60) + seconds if hours < 24 && minutes < 60 && seconds < 60
    end

    def self.run_together(digits) = (digits[0, 2].to_i * 3600) + (digits[2, 2].to_i * 60) + digits[4, 2].to_i

    # Seven places count.
    def self.decimal(hours, rest)
      places = rest.delete_suffix(rest.lstrip("0-9")).ljust(8, "0")[0, 8].to_i
      seconds = (hours + Rational(places.round(-1, half: :even), 100_000_000)) * 3600
      (seconds.denominator == 1 ? seconds.numerator : seconds) if hours < 24
    end
  end
end
